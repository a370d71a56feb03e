// Validates the Kubernetes manifests on standard input against the schemas of Kubernetes and of
// the Flink operator.

import {FlinkDeployment} from '@kubernetes-models/flink/flink.apache.org/v1beta1/FlinkDeployment';
import {CronJob} from 'kubernetes-models/batch/v1/CronJob';
import {ConfigMap} from 'kubernetes-models/v1/ConfigMap';
import assert from 'node:assert';
import {readFileSync} from 'node:fs';
import {parseAllDocuments} from 'yaml';

const MODELS = {ConfigMap, CronJob, FlinkDeployment};

const manifests = parseAllDocuments(readFileSync(0, 'utf8')).map(document => document.toJS());
assert.deepEqual(manifests.map(({kind}) => kind).sort(), Object.keys(MODELS));
for (const manifest of manifests) {
  new MODELS[manifest.kind](manifest).validate();
}

// Kustomize adds a hash to the ConfigMap's name, and must do so wherever that is mounted.
const {name} = manifests.find(({kind}) => kind === 'ConfigMap').metadata;
for (const manifest of manifests.filter(({kind}) => kind !== 'ConfigMap')) {
  assert(JSON.stringify(manifest).includes(name), `${manifest.kind} does not mount ${name}`);
}
