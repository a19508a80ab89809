module example.com/everything

go 1.26

require tenter v0.0.0

// `tenter build` writes the SDK here.
replace tenter => ./tenter-sdk
