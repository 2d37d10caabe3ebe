package model

// LeastCached is in bytes. A shorter start of a prompt is all but sure to be under the 1,024 tokens at which
// hosted APIs begin to cache it.
const LeastCached = 2048
