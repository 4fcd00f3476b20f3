"""Writes one matrix in each way that NumPy, SciPy and pandas save it."""

import numpy as np
import pandas as pd
from scipy import io, sparse

a = np.array([[1, 0, 3], [4, 5, 60]])
for code in ["f8", "f4", "f2", "i8", "i4", "i2", "i1", "u8", "u4", "u2", "u1"]:
    np.save(f"{code}.npy", a.astype(code))
np.save("fortran.npy", np.asfortranarray(a.astype("f8")))
np.save("fortran-big-endian.npy", np.asfortranarray(a.astype(">i4")))
io.mmwrite("array.mtx", a.astype(float))
io.mmwrite("coordinate.mtx", sparse.coo_array(a))
np.savetxt("savetxt.txt", a, header="a b c")
pd.DataFrame(a).to_csv("pandas.csv")
