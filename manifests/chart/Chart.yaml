apiVersion: v2
name: skewguard
description: An admission webhook against boot image, node image and job image skew
type: application
version: 0.1.0
appVersion: 0.1.0
# The match conditions use CEL's optional types.
kubeVersion: '>=1.29.0-0'
