// Package sbm samples stochastic block models and finds communities in graphs.
//
// [Bisection] is the planted bisection model of Mossel, Neeman and Sly,
// "Consistency thresholds for the planted bisection model", with its theory.
// [Bisect] recovers its sides quickly, [ThreeStages] by the paper's algorithm,
// and [MinBisection] and [MaxBisection] by maximum likelihood, with a proof
// where one can be found. [Blocks] is the general block model, and
// [Communities] finds groups of any number and size in real graphs.
//
// Estimators draw only from the generator they are given, and their results do
// not depend on the number of cores.
package sbm
