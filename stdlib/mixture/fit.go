package mixture

import (
	"context"
	"errors"

	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/internal/fitting"
)

// Limits on the work that [Fit] takes on.
const (
	MaxFitGroups = fitting.MaxGroups
	MaxFitStarts = fitting.MaxStarts
	// MaxSpatialRows is the most rows that [WithSpatial] takes, as its covariance is dense.
	MaxSpatialRows = fitting.MaxSpatialRows
)

// Fit finds k groups in the rows of obs when the centres and the noise are not
// known. It estimates the labels, the centres, the groups' shares, the
// covariance C within a row, and the parameters of the family of noise that an
// option names. By default the noise is independent across rows.
//
// For independent rows and for batches, BIC chooses the [Shape] of C and between
// Gaussian and Student tails. NaN is a missing value. A value that recurs in a column far
// more than measurements would, such as −9999 or a limit of detection, is read as
// missing or as censored, unless it marks a group. The Warnings say which.
//
// The result depends on the seed, but not on the number of cores or, unless the
// shape is Spherical, on the columns' units. It is the best of several starts,
// and is not proved optimal.
//
// Where the labels come in runs, patches or whole batches, dependent noise can
// absorb the groups. If it does, Fit returns the fit with independent noise, and says so.
func Fit(ctx context.Context, obs mat.Matrix, k int, options ...FitOption) (*Fitted, error) {
	fitter, err := newFitter(ctx, obs, k, options)
	if err != nil {
		return nil, named(err)
	}
	result, err := fitter.Fit(ctx)
	if err != nil {
		return nil, named(err)
	}
	fitted, err := newFitted(ctx, result)
	return fitted, named(err)
}

func newFitter(ctx context.Context, obs mat.Matrix, k int, options []FitOption) (*fitting.Fitter, error) {
	request, err := newRequest(obs, options)
	if err != nil {
		return nil, err
	}
	return fitting.New(ctx, request, k)
}

func newRequest(obs mat.Matrix, options []FitOption) (fitting.Request, error) {
	s := fitSettings{Obs: obs, Seed: 1}
	for _, option := range options {
		if option == nil {
			return fitting.Request{}, errors.New("an option is nil")
		}
		option(&s)
	}
	return fitting.Request(s), nil
}
