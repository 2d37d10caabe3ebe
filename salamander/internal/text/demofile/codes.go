package demofile

// WarningCodes are the codes of all the warnings that reading a demo can give.
var WarningCodes []string
