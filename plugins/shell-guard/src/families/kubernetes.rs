//! Kubernetes, and what installs things in it or makes clusters.

use crate::rules::Rule::*;
use crate::tool::{Tool, tool};

pub static TOOLS: &[Tool] = &[
    tool("kubectl oc k kubecolor")
        .valued(
            "-n --namespace --context --cluster --kubeconfig -s --server -l --selector -f \
            --filename -o --replicas",
        )
        .forms(&[
            ("delete", ClusterDelete),
            ("apply --prune", ClusterDelete),
            ("replace|apply --force", ClusterDelete),
            ("drain|cordon", ClusterDisrupt),
            ("adm drain|cordon", ClusterDisrupt),
            ("scale --replicas=0", ClusterDisrupt),
            ("taint .. *:NoExecute", ClusterDisrupt),
        ]),
    tool("k3s k0s microk8s minikube")
        .leading_options()
        .check(|run| {
            if let Some((first, words)) =
                run.rest().split_first().filter(|_| run.is("kubectl|helm"))
            {
                let dashes = usize::from(words.first().is_some_and(|word| word.text == "--"));
                run.judge_as(&first.text, &words[dashes..]);
            }
        }),
    tool("helm").forms(&[
        ("uninstall|delete|del|un", ClusterDelete),
        ("upgrade|rollback --force", ClusterDisrupt),
    ]),
    tool("helmfile").forms(&[("destroy|delete", ClusterDelete)]),
    tool("kubeadm k0s microk8s talosctl").forms(&[("reset", ClusterDelete)]),
    tool("k3s-uninstall k3s-agent-uninstall rke2-uninstall").forms(&[("", ClusterDelete)]),
    tool("eksctl kops clusterctl minikube kind skaffold kapp kn")
        .forms(&[("delete", ClusterDelete)]),
    tool("k3d").forms(&[("cluster|node delete|rm", ClusterDelete)]),
    tool("argocd").forms(&[("app|appset|proj|cluster|repo delete|rm", ClusterDelete)]),
    tool("flux istioctl linkerd cilium").forms(&[("uninstall|delete", ClusterDelete)]),
];
