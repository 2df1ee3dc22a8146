package main

deny := data.checks.denials

warn := data.checks.warnings
