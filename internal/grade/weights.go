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
		Support:   [supportFeatures + 1]float64{3.17, -0.78, -0.55, -2.46, -1.62, -1.24, 0.24, 0.53},
		Likeness:  [likenessFeatures + 1]float64{0.27, 1.75, 1.8, 0.2, -0.75, -0.39, 0.04, -0.18, 1.43, 0.19, -0.72, -0.17, 0.02, 0.05},
		Relevance: [relevanceFeatures + 1]float64{-1.54, 0.99, 0.75, 0.13, 0.74, -0.19, -0.1, 0.66, 0.43, -0.22},
	}
}
