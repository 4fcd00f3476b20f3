"""Replaces each row of the .npy file named on the command line by its labels."""

import sys

import numpy as np
from sklearn.mixture import GaussianMixture

mixture = GaussianMixture(2, covariance_type="tied", n_init=10, random_state=1)
np.save(sys.argv[1], [mixture.fit_predict(sample[:, None]) for sample in np.load(sys.argv[1])])
