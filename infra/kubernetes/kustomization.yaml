# kubectl apply -k infra/kubernetes
# The ConfigMap's name follows its content, so a changed paylake.yaml upgrades the stream.
resources:
  - stream.yaml
  - reconcile.yaml
configMapGenerator:
  - name: paylake
    files: [paylake.yaml]
configurations:
  - references.yaml
