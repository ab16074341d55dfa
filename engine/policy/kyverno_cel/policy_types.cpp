#include "engine/policy/kyverno_cel/policy_types.h"

namespace rendergate::kyverno_cel {

const Type& policy_type(std::string_view kind) {
  static const Schema kSchema(R"(
Meta: name string, namespace string, ...;
Object: apiVersion string, kind string, metadata Meta, status any;
Requirement: key string, operator string, values []string;
Selector: matchLabels {}string, matchExpressions []Requirement;
Rule: apiGroups []string, apiVersions []string, resources []string, resourceNames []string, scope string,
  operations [](CREATE|UPDATE|DELETE|CONNECT|*);
Match: namespaceSelector Selector, objectSelector Selector, resourceRules []Rule, excludeResourceRules []Rule,
  matchPolicy (Exact|Equivalent);
Named: name string, expression string;
Expression: expression string;
Switch: enabled bool;
Webhook: timeoutSeconds int;
Spec: matchConstraints Match, matchConditions []Named, variables []Named, failurePolicy (Fail|Ignore),
  webhookConfiguration Webhook;
Controllers: controllers []string;
Autogen: podControllers Controllers, validatingAdmissionPolicy Switch, mutatingAdmissionPolicy Switch;
Evaluation: mode (Kubernetes|JSON), admission Switch, background Switch;

Validation: expression string, message string, messageExpression string, reason string;
Annotation: key string, valueExpression string;
ValidatingSpec: <Spec, autogen Autogen, evaluation Evaluation, validations []Validation, auditAnnotations []Annotation,
  validationActions [](Deny|Warn|Audit);
ValidatingPolicy: <Object, spec ValidatingSpec;

ImageSpec: <ValidatingSpec, attestations any, attestors any, credentials any, images any, matchImageReferences any,
  validationConfigurations any;
ImageValidatingPolicy: <Object, spec ImageSpec;

Mutation: patchType string, applyConfiguration Expression, jsonPatch Expression;
MutatingEvaluation: <Evaluation, mutateExisting Switch;
Targets: <Match, expression string;
MutatingSpec: <Spec, autogen Autogen, evaluation MutatingEvaluation, mutations []Mutation,
  targetMatchConstraints Targets, reinvocationPolicy (Never|IfNeeded);
MutatingPolicy: <Object, spec MutatingSpec;

GeneratingEvaluation: admission Switch, generateExisting Switch, synchronize Switch,
  orphanDownstreamOnPolicyDelete Switch;
GeneratingSpec: <Spec, evaluation GeneratingEvaluation, generate []Expression;
GeneratingPolicy: <Object, spec GeneratingSpec;

PolicyRef: name string, kind string;
ExceptionSpec: policyRefs []PolicyRef, matchConditions []Named, images []string, allowedValues []string,
  reportResult (skip|pass);
PolicyException: <Object, spec ExceptionSpec;
)");
  return *kSchema.find(kind);
}

}  // namespace rendergate::kyverno_cel
