package grade

// Weights are the fitted constants: for each model, an intercept and then one
// weight for each feature.
type Weights struct {
	Support   [supportFeatures + 1]float64
	Likeness  [likenessFeatures + 1]float64
	Relevance [relevanceFeatures + 1]float64
}

// Fitted returns the weights that ./fit prints.
func Fitted() Weights {
	return Weights{
		Support:   [...]float64{3.17, -0.75, -0.52, -2.54, -1.58, -1.27, 0.22, 0.55},
		Likeness:  [...]float64{-0.89, 2.25, 0.68, 0.71, -4.99, -0.38, -0.52, 0.19},
		Relevance: [...]float64{-1.54, 0.99, 0.75, 0.13, 0.74, -0.19, -0.1, 0.66, 0.43, -0.22},
	}
}
