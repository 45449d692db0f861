package api

import "cmp"

// jina has OpenAI's embeddings and Cohere's rerank.
var jina = provider{
	hosts: []string{"api.jina.ai"},
	inseparable: func(m members) bool {
		// Under late chunking, each vector depends on the whole list.
		return m["late_chunking"].Bool() || m["return_multivector"].Bool() || cmp.Or(m["embedding_type"].String(), "float") != "float"
	},
}
