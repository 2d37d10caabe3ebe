package local

// A source is a model on huggingface.co: one GGUF file, or a checkpoint to convert.
type source struct {
	name       string
	repository string
	revision   string
	files      map[string]string // to their SHA-256; if that is empty, the hub's own is checked
}

// smolLM2 is a checkpoint of that size, with the hashes of the two files that differ by size.
func smolLM2(size, revision, config, weights string) source {
	name := "HuggingFaceTB/SmolLM2-" + size + "-Instruct"
	return source{
		name:       name,
		repository: name,
		revision:   revision,
		files: map[string]string{
			"config.json":           config,
			"model.safetensors":     weights,
			"tokenizer.json":        "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c",
			"tokenizer_config.json": "4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df",
		},
	}
}

// catalogue starts with the default.
var catalogue = []source{
	smolLM2("360M", "a10cc1512eabd3dde888204e902eca88bddb4951",
		"224f72354f10d617a359cc82ad15a3c96e866b9b2ffadb81997eeea9e88e22ee",
		"e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e"),
	smolLM2("135M", "12fd25f77366fa6b3b4b768ec3050bf629380bac",
		"8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a",
		"5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c"),
	smolLM2("1.7B", "31b70e2e869a7173562077fd711b654946d38674",
		"994f50b16abb4ae00880baefe03c10260b5bd608d2bf586f7056ca05a534feea",
		"f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8"),
	{
		name:       "Qwen/Qwen2.5-0.5B-Instruct",
		repository: "Qwen/Qwen2.5-0.5B-Instruct-GGUF",
		revision:   "main",
		files:      map[string]string{"qwen2.5-0.5b-instruct-q8_0.gguf": ""},
	},
}

// Models lists the names that Options.Model accepts.
func Models() []string {
	var names []string
	for _, s := range catalogue {
		names = append(names, s.name)
	}
	return names
}
