package salamander

import (
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/estimator"
)

// RewardNames lists what an option's Reward may be, besides "auto".
func RewardNames() []string { return slices.Sorted(slices.Values(reward.Names())) }

// EstimatorNames lists what an option's Estimator may be, besides "auto".
func EstimatorNames() []string { return estimator.Names() }
