# For OPA and conftest: the checks that need only the object and the date. skewguard does these and more.
package checks

formats := {
	"ocpVersion": `^\d+\.\d+\.\d+$`,
	"rhcosVersion": `^\d+\.\d+\.(\d{8}|\d{12})-\d+$`,
}

lengths := {"ocpVersion": 10, "rhcosVersion": 21}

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

denials contains "None takes no manual block" if {
	skew.mode == "None"
	skew.manual
}

denials contains "the manual mode must be OCPVersion or RHCOSVersion" if {
	skew.manual
	not skew.manual.mode in modes
}

denials contains sprintf("%s is too long", [field]) if {
	some field, limit in lengths
	count(skew.manual[field]) > limit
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

rhcos := regex.split(`[.-]`, skew.manual.rhcosVersion)

rhel := [rhcos[0], rhcos[1]] if count(rhcos[2]) == 8

else := [substring(rhcos[1], 0, 1), substring(rhcos[1], 1, -1)]

warnings contains sprintf("RHEL %s.%s will block upgrades", rhel) if {
	semver.compare(sprintf("%s.%s.0", rhel), "9.2.0") == -1
}

warnings contains "the boot image was built in the future" if {
	time.parse_ns("20060102", substring(rhcos[2], 0, 8)) > time.now_ns()
}

warnings contains "enforcement is off" if {
	skew.mode == "None"
	not skew.manual
}

warnings contains sprintf("the pin is %d days old", [age]) if {
	released := time.parse_ns("200601.02", substring(subject.spec.imageVersion, 0, 9))
	age := floor((time.now_ns() - released) / 86400e9)
	age > 90
}
