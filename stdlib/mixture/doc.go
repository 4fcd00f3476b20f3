// Package mixture recovers the labels of a Gaussian mixture whose noise may be
// dependent across vertices.
//
// The observation is an n×p array. Its row j is the centre of vertex j's label
// plus noise, and the covariance Σ of the noise spans all np entries. The maximum
// likelihood estimator (MLE) minimises G(x) = rᵀΣ†r over labelings x, where r is
// the residual of x and must lie in the range of Σ. The model and its theory are
// from Zhongyang Li, "Exact Recovery for Community Detection under Globally
// Dependent Gaussian Noise" (arXiv 2209.14859).
//
// [New] makes a [Model] from known centres and noise, and [Model.MLE] solves it.
// An [Estimate] is called optimal only when that has been proved.
//
// A call that takes a context returns an error for a bad argument. The others
// panic with such an error.
package mixture
