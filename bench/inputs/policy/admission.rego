package system

main := {"apiVersion": input.apiVersion, "kind": input.kind, "response": {
	"uid": input.request.uid,
	"allowed": data.checks.denials == set(),
	"status": {"message": concat("\n", data.checks.denials)},
	"warnings": data.checks.warnings,
}}
