package api

import (
	"net/http"
	"slices"
	"strings"
)

// AzureDeployments comes before a deployment's name in a path.
const AzureDeployments = "/openai/deployments/"

var azure = provider{
	keyFields: []string{"api-key", "sig"},
	classify: func(f *Failure, _ Operation) cause {
		retired := f.Status == http.StatusGone && f.Mentions("model", "deployment")
		return unknownModel.when(retired || f.Mentions("deploymentnotfound"))
	},
}

func azureDeployment(path string) string {
	_, rest, _ := strings.Cut(path, AzureDeployments)
	deployment, _, _ := strings.Cut(rest, "/")
	return deployment
}

// IsAzure reports whether host is that of an Azure OpenAI resource.
func IsAzure(host string) bool {
	return slices.ContainsFunc(
		[]string{".openai.azure.com", ".openai.azure.us", ".cognitiveservices.azure.com", ".services.ai.azure.com"},
		func(suffix string) bool { return strings.HasSuffix(strings.ToLower(host), suffix) })
}
