"""A Gaussian mixture with one covariance for all groups."""

from harness import Inputs, Work
from sklearn.mixture import GaussianMixture

GROUPS = 5
STARTS = 10


def prepare(inputs: Inputs) -> Work:
    obs = inputs.load("obs")
    mixture = GaussianMixture(GROUPS, covariance_type="tied", n_init=STARTS, random_state=1)
    return lambda: mixture.fit_predict(obs)
