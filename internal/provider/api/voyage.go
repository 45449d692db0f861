package api

import "cmp"

// voyage also has OpenAI's embeddings and Cohere's rerank.
var voyage = provider{
	hosts: []string{"api.voyageai.com", "ai.mongodb.com"},
	routes: []route{
		{op: "voyage/contextualized", ending: "/contextualizedembeddings", task: Embed},
		{op: "voyage/multimodal", ending: "/multimodalembeddings", task: Embed},
	},
	// Of any other type, base64 holds single bytes.
	inseparable: func(m members) bool { return cmp.Or(m["output_dtype"].Str, "float") != "float" },
}
