package verbs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

type cacheVerb struct {
	Info   cacheInfoVerb   `cmd:"" default:"withargs" help:"Count the stored replies."`
	Clear  cacheClearVerb  `cmd:"" help:"Delete stored replies."`
	Export cacheExportVerb `cmd:"" help:"Write stored replies to one file."`
	Merge  cacheMergeVerb  `cmd:"" help:"Add the replies of other caches."`
}

type cacheExportVerb struct {
	File  string `arg:"" help:"The file to write."`
	Model string `placeholder:"TEXT" help:"Only the models whose identity holds this text."`
	JSON  bool   `help:"Print the counts as JSON."`
}

func (v *cacheExportVerb) Run(c *call) error {
	t, err := plainLab.ExportCache(c.ctx, v.File, v.Model)
	return outputFlags{JSON: v.JSON}.transferred(c, t, err)
}

type cacheMergeVerb struct {
	Files []string `arg:"" help:"Exported files, or other SALAMANDER_HOME folders."`
	JSON  bool     `help:"Print the counts as JSON."`
}

func (v *cacheMergeVerb) Run(c *call) error {
	t, err := plainLab.MergeCache(c.ctx, v.Files...)
	return outputFlags{JSON: v.JSON}.transferred(c, t, err)
}

type cacheInfoVerb struct{ outputFlags }

func (v *cacheInfoVerb) Run(c *call) error {
	cache, err := plainLab.Cache(c.ctx)
	if err != nil {
		return err
	}
	return v.emit(c, cache)
}

type cacheClearVerb struct {
	Model string `placeholder:"TEXT" help:"Only the models whose identity holds this text."`
	Yes   bool   `help:"Really delete them."`
	outputFlags
}

func (v *cacheClearVerb) Run(c *call) error {
	lab := plainLab
	cache, err := lab.Cache(c.ctx)
	if err != nil {
		return err
	}
	matching := slices.DeleteFunc(cache.Models, func(m result.CachedModel) bool {
		return !strings.Contains(m.Identity, v.Model)
	})
	if len(matching) == 0 && v.Model != "" {
		return fmt.Errorf("no stored model's identity holds %q; `salamander cache` lists them", v.Model)
	}
	if len(matching) > 0 && !v.Yes {
		var counts []string
		for _, m := range matching {
			counts = append(counts, fmt.Sprintf("%d of %s", m.Replies, m.Identity))
		}
		return usage("this would delete replies that cost time or money (%s); add --yes to do it",
			strings.Join(counts, ", "))
	}
	for _, m := range matching {
		deleted, err := lab.ClearCache(c.ctx, m.Identity)
		if err != nil {
			return err
		}
		c.screen.note(fmt.Sprintf("Deleted %d replies of %s.", deleted, m.Identity))
	}
	return (&cacheInfoVerb{v.outputFlags}).Run(c)
}
