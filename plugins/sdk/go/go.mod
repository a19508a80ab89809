module tenter

go 1.26
