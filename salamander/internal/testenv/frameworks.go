package testenv

import (
	_ "embed" // for the stand-in kernels
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/files"
	"github.com/salamander-cot/gonb-salamander/salamander/local"
)

// SmallModel is what a [Framework] serves, and Context is the most tokens that it is given.
const (
	SmallModel = "HuggingFaceTB/SmolLM2-135M-Instruct"
	Context    = 1024
)

// A Framework is a server for GPUs, made to run on a CPU. It is its makers' package, with plain PyTorch in place
// of the compiled kernels. So it shows how the real server replies, and nothing of its speed.
type Framework struct {
	name, version string
	pinned        []string          // dependencies that are installed without their own, which would bring in CUDA
	standIns      map[string]string // files to write among the packages
	settings      []string          // of the environment
	serve         []string          // the command, up to the model's path
	flags         []string
	weights       string // a model to serve at the small one's path
}

var (
	//go:embed standins/vllm_kernels.py
	vllmKernels string
	//go:embed standins/sgl_kernel.py
	sglangKernels string
)

// VLLM is vLLM with its V1 model runner.
var VLLM = Framework{
	name:    "vllm",
	version: "0.33.0",
	pinned:  []string{"loguru", "xgrammar==0.2.8", "compressed-tensors==0.17.0", "triton==3.9.0"},
	standIns: map[string]string{ // the processor decides which is imported
		"vllm/_C.py":        vllmKernels,
		"vllm/_C_AVX2.py":   vllmKernels,
		"vllm/_C_AVX512.py": vllmKernels,
	},
	settings: []string{
		"VLLM_TARGET_DEVICE=cpu", "VLLM_USE_V2_MODEL_RUNNER=0", "VLLM_CPU_KVCACHE_SPACE=1",
		"VLLM_CPU_OMP_THREADS_BIND=nobind",
	},
	serve: []string{"vllm", "serve"},
	flags: []string{
		"--max-model-len", fmt.Sprint(Context), "--enforce-eager", "-cc", `{"custom_ops":["none"]}`,
		"--enable-prompt-tokens-details",
	},
}

// SGLang is SGLang with PyTorch's own attention.
var SGLang = Framework{
	name:    "sglang",
	version: "0.5.23",
	pinned: []string{
		"loguru", "xgrammar==0.2.7", "compressed-tensors==0.18.0", "triton==3.9.0", "torchvision==0.29.2", "dill",
	},
	standIns: map[string]string{
		"sgl_kernel.py":                      sglangKernels,
		"torchvision/_meta_registrations.py": "", // it needs operators that this PyTorch lacks
	},
	settings: []string{"SGLANG_USE_CPU_ENGINE=1"},
	serve:    []string{"python", "-m", "sglang.launch_server", "--model-path"},
	flags: []string{
		"--device", "cpu", "--attention-backend", "torch_native", "--context-length", fmt.Sprint(Context),
		"--max-total-tokens", "8192", "--grammar-backend", "none", "--disable-overlap-schedule", "--enable-cache-report",
		"--sleep-on-idle",
	},
}

// With returns the framework with more settings in its environment.
func (f Framework) With(settings ...string) Framework {
	f.settings = slices.Concat(f.settings, settings)
	return f
}

// Replaced returns the framework with another model's weights at the small one's path.
func (f Framework) Replaced(model string) Framework {
	f.weights = model
	return f
}

// Serve starts the server on a port of loopback, in float32 unless the flags say otherwise.
func (f Framework) Serve(tb testing.TB, flags ...string) (url string, stop func()) {
	port := Port(tb)
	address := []string{"--host", "127.0.0.1", "--port", port}
	dir := Checkpoints(tb)
	if f.weights != "" {
		dir = checkpoint(tb, f.weights, "main")
	}
	stop = Start(tb, dir, f.Command(tb, slices.Concat(f.serve, f.ModelFlags(), address, flags)...)...)
	url = "http://127.0.0.1:" + port
	await(tb, url)
	return url, stop
}

// ModelFlags are the model's path within [Checkpoints], and the flags that run it on a CPU.
func (f Framework) ModelFlags() []string {
	return slices.Concat([]string{SmallModel, "--dtype", "float32"}, f.flags)
}

// Command returns the command line that runs one of the framework's programs.
func (f Framework) Command(tb testing.TB, command ...string) []string {
	program := filepath.Join(f.install(tb), "bin", command[0])
	// Left alone, PyTorch's rendezvous listens on every interface, and both servers find their own address by aiming
	// a socket at a public one.
	private := []string{
		"VLLM_HOST_IP=127.0.0.1", "SGLANG_HOST_IP=127.0.0.1", "GLOO_SOCKET_IFNAME=lo",
		"SGLANG_DISTRIBUTED_INIT_METHOD_OVERRIDE=file://" + filepath.Join(tb.TempDir(), "rendezvous"),
		"VLLM_NO_USAGE_STATS=1", "DO_NOT_TRACK=1", "HF_HUB_OFFLINE=1",
	}
	uncompiled := []string{"TORCHDYNAMO_DISABLE=1"}
	return slices.Concat([]string{"env"}, private, uncompiled, f.settings, []string{program}, command[1:])
}

var (
	requirement = regexp.MustCompile(`(?m)^Requires-Dist: (.*)$`)
	// leftOut matches the requirements that are optional, need a GPU, or are pinned.
	leftOut = regexp.MustCompile(`(?i)extra ==|^(torch|nv|pynv|cuda|flash|tilelang|quack|humming|tokenspeed|fastsafe|` +
		`instant|sgl|timm|outlines=|xgrammar|compressed|modelscope|datasets|py-spy)`)
)

func (f Framework) install(tb testing.TB) string {
	return once(tb, fmt.Sprint(f.name, f.version, f.pinned, f.standIns), func(dir string) {
		check(tb, local.InstallPackages(tb.Context(), home(tb), dir, "python=3.13", "pip", "pytorch-cpu=2.14.1"))
		pip(tb, dir, append([]string{"--no-deps", f.name + "==" + f.version}, f.pinned...)...)

		packages := filepath.Join(dir, "lib", "python3.13", "site-packages")
		metadata, err := os.ReadFile(filepath.Join(packages, f.name+"-"+f.version+".dist-info", "METADATA"))
		check(tb, err)
		var needed []string
		for _, match := range requirement.FindAllStringSubmatch(string(metadata), -1) {
			if !leftOut.MatchString(match[1]) {
				needed = append(needed, match[1])
			}
		}
		pip(tb, dir, needed...)

		for name, source := range f.standIns {
			check(tb, files.Write(filepath.Join(packages, name), []byte(source)))
		}
	})
}

// Checkpoints returns a folder that holds the small model under its name, as its makers publish it.
func Checkpoints(tb testing.TB) string {
	return checkpoint(tb, SmallModel, "12fd25f77366fa6b3b4b768ec3050bf629380bac")
}

// checkpoint returns a folder that holds a model under the small one's name.
func checkpoint(tb testing.TB, model, revision string) string {
	return once(tb, model+revision, func(dir string) {
		for _, name := range []string{"config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"} {
			url := files.HubURL(model, revision, name)
			check(tb, files.Download(tb.Context(), url, filepath.Join(dir, SmallModel, name), "", nil))
		}
	})
}
