package encoder

import "path/filepath"

// A Description is what config.json alone tells of a model.
type Description struct {
	Labels     []string // as [Model.Labels]
	MaxTokens  int      // as [Model.MaxTokens]
	Dimensions int      // of a vector from [Model.Embed]
}

// Describe refuses the same config.json as [Load] does, and needs no weights.
func Describe(dir string) (Description, error) {
	c, err := readConfig(filepath.Join(dir, configFile))
	if err != nil {
		return Description{}, err
	}
	d := Description{MaxTokens: c.MaxTokens, Dimensions: c.HiddenSize}
	if c.hasHead() {
		d.Labels = c.labelsInOrder()
	}
	return d, nil
}
