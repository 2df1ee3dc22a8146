# The format and age checks, for OPA and conftest. They are a subset of what skewguard does on the same input.
package checks

formats := {
	"ocpVersion": `^\d+\.\d+\.\d+$`,
	"rhcosVersion": `^\d+\.\d+\.(\d{8}|\d{12})-\d+$`,
}

modes := {"ocpVersion": "OCPVersion", "rhcosVersion": "RHCOSVersion"}

subject := input.request.object if input.kind == "AdmissionReview"

else := input

skew := subject.spec.bootImageSkewEnforcement

denials contains "the mode must be Manual or None" if {
	skew
	not skew.mode in {"Manual", "None"}
}

denials contains "Manual needs a manual block" if {
	skew.mode == "Manual"
	not skew.manual
}

denials contains sprintf("%s is missing", [field]) if {
	modes[field] == skew.manual.mode
	not skew.manual[field]
}

denials contains sprintf("%s does not go with this mode", [field]) if {
	modes[field] != skew.manual.mode
	skew.manual[field]
}

denials contains sprintf("%s is malformed", [field]) if {
	some field, format in formats
	value := skew.manual[field]
	not regex.match(format, value)
}

denials contains "the pin is malformed" if {
	pin := subject.spec.imageVersion
	not regex.match(`^\d{6}\.\d\d\.\d+$`, pin)
}

denials contains "the expected tag is malformed" if {
	tag := subject.metadata.annotations["clowder.redhat.com/expected-image-tag"]
	not regex.match(`^\w[\w.-]{0,127}$`, tag)
}

warnings contains "the boot image will block upgrades" if semver.compare(skew.manual.ocpVersion, "4.13.0") == -1

warnings contains "the boot image will block upgrades" if {
	[major, minor, _] := split(skew.manual.rhcosVersion, ".")
	semver.compare(concat(".", [major, minor, "0"]), "9.2.0") == -1
}

warnings contains sprintf("the pin is %d days old", [age]) if {
	released := time.parse_ns("200601.02", substring(subject.spec.imageVersion, 0, 9))
	age := floor((time.now_ns() - released) / 86400e9)
	age > 90
}
