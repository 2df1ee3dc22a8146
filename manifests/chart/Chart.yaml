apiVersion: v2
name: skewguard
description: An admission webhook against boot image, node image and job image skew
type: application
version: 0.1.0
appVersion: 0.1.0
# matchConditions are on by default from 1.28.
kubeVersion: '>=1.28.0-0'
