# The migration expects a tag, but its job runs by digest, so it would wait for ever.
apiVersion: template.openshift.io/v1
kind: Template
metadata:
  name: shop
objects:
  - apiVersion: cloud.redhat.com/v1alpha1
    kind: ClowdApp
    metadata:
      name: shop
    spec:
      envName: stage
      jobs:
        - name: migrate
          podSpec:
            image: ${IMAGE}@${IMAGE_DIGEST}
  - apiVersion: cloud.redhat.com/v1alpha1
    kind: ClowdJobInvocation
    metadata:
      name: migrate-${IMAGE_TAG}
      annotations:
        clowder.redhat.com/expected-image-tag: ${IMAGE_TAG}
    spec:
      appName: shop
      jobs: [migrate]
parameters:
  - name: IMAGE
    value: registry.example/shop
  - name: IMAGE_TAG
    required: true
  - name: IMAGE_DIGEST
    required: true
