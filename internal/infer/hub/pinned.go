package hub

// The models whose every byte is known beforehand.
const (
	Entailment             = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli@6f5cf0a2b59cabb106aca4c287eed12e357e90eb"
	MultilingualEntailment = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7@b5113eb38ab63efdd7f280f8c144ea8b13f978ce"
	Reranking              = "cross-encoder/ms-marco-MiniLM-L6-v2@233902d25c440f23af6f7d6e94d2946bac0bee0a"
	Embedding              = "sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
	MultilingualEmbedding  = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2@e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
)

// pinned has the files that each of those models needs: name, size, SHA-256,
// and the ETag where the hub has another than the SHA-256. A file that is not
// listed counts as absent, so nothing unchecked is ever read.
var pinned = map[string][]file{
	Entailment: {
		{"config.json", 1090, "a6c616d6dabeacf90fd0e776c741d3f0f30a05533ccf0bd3b5b62e94cfaa8d57", "f5ae94167b1efbea3338ba93860abddc9f0de5f3"},
		{"tokenizer.json", 8_656_646, "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202", "f9bbf3fa0b51e2c1d9c2bf284e3de29c542720c7"},
		{"model.safetensors", 368_877_646, "06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707", ""},
	},
	MultilingualEntailment: {
		{"config.json", 1093, "bc7b85f164a17c1b007d87fb99d3676f4a4d2e6511d2288dd3f5334dc0f34e6b", "55f2e5c85e7becd0f4214f663141399697b94356"},
		{"tokenizer.json", 16_316_151, "e23095eb61ba944c7be3a5d3e8ec19e37ce7ced0daa03550bde03e83c21b3f8a", ""},
		{"model.safetensors", 557_652_046, "7c8e29f1115986d032e92b0fbaa0bdef1062a46f658b08705f237c05014a8541", ""},
	},
	Reranking: {
		{"config.json", 794, "380e02c93f431831be65d99a4e7e5f67c133985bf2e77d9d4eba46847190bacc", "88bc4f74b33a2073abc9a66cb532b889448ac3ed"},
		{"tokenizer.json", 711_396, "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66", "688882a79f44442ddc1f60d70334a7ff5df0fb47"},
		{"model.safetensors", 90_870_598, "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae", ""},
	},
	Embedding: {
		{"config.json", 612, "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41", "72b987fd805cfa2b58c4c8c952b274a11bfd5a00"},
		{"tokenizer.json", 466_247, "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037", "cb202bfe2e3c98645018a6d12f182a434c9d3e02"},
		{"model.safetensors", 90_868_376, "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db", ""},
		{"modules.json", 349, "84e40c8e006c9b1d6c122e02cba9b02458120b5fb0c87b746c41e0207cf642cf", "952a9b81c0bfd99800fabf352f69c7ccd46c5e43"},
		{"sentence_bert_config.json", 53, "fc1993fde0a95c24ec6c022539d41cf6e2f7c9721e5415d6fb6897472a9cd4b7", "59d594003bf59880a884c574bf88ef7555bb0202"},
		{"1_Pooling/config.json", 190, "4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23", "d1514c3162bbe87b343f565fadc62e6c06f04f03"},
	},
	MultilingualEmbedding: {
		{"config.json", 645, "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e", "c06d5b49495f044e6380e68a60538be17a6bd5d1"},
		{"tokenizer.json", 9_081_518, "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8", ""},
		{"model.safetensors", 470_641_600, "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b", ""},
		{"modules.json", 229, "8f4b264b80206c830bebbdcae377e137925650a433b689343a63bdc9b3145460", "f7640f94e81bb7f4f04daf1668850b38763a13d9"},
		{"sentence_bert_config.json", 53, "70f4448f31320443fe3557cacea5abf2dcc4915dda8c80646bec9f3bb0aa5a1f", "5fd10429389515d3e5cccdeda08cae5fea1ae82e"},
		{"1_Pooling/config.json", 190, "4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23", "d1514c3162bbe87b343f565fadc62e6c06f04f03"},
	},
}
