// Package gguf converts SmolLM2 checkpoints from safetensors to llama.cpp's format, at Q8_0.
//
// llama.cpp's own converter needs Python and PyTorch, and its packages do not ship it.
package gguf

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

type config struct {
	ModelType    string  `json:"model_type"`
	Layers       int     `json:"num_hidden_layers"`
	Context      int     `json:"max_position_embeddings"`
	Hidden       int     `json:"hidden_size"`
	Intermediate int     `json:"intermediate_size"`
	Heads        int     `json:"num_attention_heads"`
	KVHeads      int     `json:"num_key_value_heads"`
	RopeTheta    float64 `json:"rope_theta"`
	Epsilon      float64 `json:"rms_norm_eps"`
	Vocabulary   int     `json:"vocab_size"`
	BOS          int     `json:"bos_token_id"`
	EOS          int     `json:"eos_token_id"`
}

// Convert writes the checkpoint in dir to w. The folder holds config.json, tokenizer.json,
// tokenizer_config.json and model.safetensors. The same input gives the same bytes.
func Convert(w io.Writer, dir, name string) error {
	var c config
	if err := readJSON(dir, "config.json", &c); err != nil {
		return err
	}
	if c.ModelType != "llama" || c.Heads <= 0 || c.KVHeads <= 0 {
		return fmt.Errorf("cannot convert a model of type %q: use a GGUF file of it", c.ModelType)
	}
	vocabulary, err := tokenizerFields(dir, c)
	if err != nil {
		return err
	}
	weights, err := os.Open(filepath.Join(dir, "model.safetensors"))
	if err != nil {
		return err
	}
	defer weights.Close()
	tensors, err := readSafetensors(weights)
	if err != nil {
		return fmt.Errorf("model.safetensors: %w", err)
	}
	for i, t := range tensors {
		tensors[i], err = translate(t, c)
		if err != nil {
			return err
		}
	}
	const mostlyQ8 = 7 // llama.cpp's number for this type of file
	return write(w, append([]field{
		{"general.architecture", "llama"},
		{"general.name", name},
		{"general.file_type", mostlyQ8},
		{"general.quantization_version", 2},
		{"llama.block_count", c.Layers},
		{"llama.context_length", c.Context},
		{"llama.embedding_length", c.Hidden},
		{"llama.feed_forward_length", c.Intermediate},
		{"llama.attention.head_count", c.Heads},
		{"llama.attention.head_count_kv", c.KVHeads},
		{"llama.attention.layer_norm_rms_epsilon", c.Epsilon},
		{"llama.rope.freq_base", c.RopeTheta},
		{"llama.rope.dimension_count", c.Hidden / c.Heads},
		{"llama.vocab_size", c.Vocabulary},
	}, vocabulary...), tensors)
}

var (
	tensorNames = strings.NewReplacer(
		"model.embed_tokens", "token_embd", "model.norm", "output_norm", "lm_head", "output",
		"model.layers", "blk", "input_layernorm", "attn_norm", "post_attention_layernorm", "ffn_norm",
		"self_attn.q_proj", "attn_q", "self_attn.k_proj", "attn_k", "self_attn.v_proj", "attn_v",
		"self_attn.o_proj", "attn_output",
		"mlp.gate_proj", "ffn_gate", "mlp.up_proj", "ffn_up", "mlp.down_proj", "ffn_down")
	knownTensor = regexp.MustCompile(`^(token_embd|output(_norm)?|blk\.\d+\.(attn|ffn)_[a-z]+)\.weight$`)
)

// translate gives a tensor the name and the order of rows that llama.cpp expects.
func translate(t tensor, c config) (tensor, error) {
	name := tensorNames.Replace(t.name)
	if !knownTensor.MatchString(name) {
		return t, fmt.Errorf("cannot convert tensor %s", t.name)
	}
	t.name = name
	if strings.HasSuffix(name, "attn_q.weight") || strings.HasSuffix(name, "attn_k.weight") {
		read := t.values
		t.values = func() ([]float32, error) {
			values, err := read()
			return interleave(values, c.Hidden/c.Heads, c.Hidden), err
		}
	}
	return t, nil
}

// interleave reorders each head's rows: Transformers rotates row i with row i+half,
// and llama.cpp rotates neighbours.
func interleave(values []float32, headRows, columns int) []float32 {
	out := make([]float32, len(values))
	half := headRows / 2
	for row := range len(values) / columns {
		inHead := row % headRows
		headStart := row - inHead
		to := headStart + 2*(inHead%half) + inHead/half
		copy(out[to*columns:], values[row*columns:(row+1)*columns])
	}
	return out
}

func tokenizerFields(dir string, c config) ([]field, error) {
	var tokenizer struct {
		Added []struct {
			ID int `json:"id"`
		} `json:"added_tokens"`
		Model struct {
			Vocabulary map[string]int `json:"vocab"`
			Merges     []string       `json:"merges"`
		} `json:"model"`
	}
	if err := readJSON(dir, "tokenizer.json", &tokenizer); err != nil {
		return nil, err
	}
	var settings struct {
		ChatTemplate string `json:"chat_template"`
	}
	if err := readJSON(dir, "tokenizer_config.json", &settings); err != nil {
		return nil, err
	}
	const normal, control = 1, 3 // GGUF's types of token
	isAdded := map[int]bool{}
	for _, added := range tokenizer.Added {
		isAdded[added.ID] = true
	}
	tokens, kinds := make([]string, c.Vocabulary), make([]int32, c.Vocabulary)
	for text, id := range tokenizer.Model.Vocabulary {
		if id < 0 || id >= c.Vocabulary {
			return nil, fmt.Errorf("tokenizer.json: token %d is outside the vocabulary of %d", id, c.Vocabulary)
		}
		tokens[id], kinds[id] = text, normal
		if isAdded[id] {
			kinds[id] = control
		}
	}
	return []field{
		{"tokenizer.ggml.model", "gpt2"},
		{"tokenizer.ggml.pre", "smollm"},
		{"tokenizer.ggml.tokens", tokens},
		{"tokenizer.ggml.token_type", kinds},
		{"tokenizer.ggml.merges", tokenizer.Model.Merges},
		{"tokenizer.ggml.bos_token_id", c.BOS},
		{"tokenizer.ggml.eos_token_id", c.EOS},
		{"tokenizer.ggml.add_bos_token", false},
		{"tokenizer.ggml.add_space_prefix", false},
		{"tokenizer.chat_template", settings.ChatTemplate},
	}, nil
}

func readJSON(dir, name string, v any) error {
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, v); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}
