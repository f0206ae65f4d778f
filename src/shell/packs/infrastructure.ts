import { hasArgument, isDryRun, lineOf, type PackRule, subcommand } from './pack.ts';

const KUBE = '-n= -f= -l= -s= --namespace= --context= --kube-context= --kubeconfig= --cluster= --user= --server= --as=';

export const KUBERNETES: PackRule[] = [
  {
    id: 'delete',
    subject: 'deleting cluster resources or draining a node',
    programs: 'kubectl oc',
    applies: subcommand(/^(?:delete|drain)\b/, KUBE),
  },
  {
    id: 'take-down',
    subject: 'scaling to zero, pruning or force-replacing cluster resources',
    programs: 'kubectl oc',
    applies: (call) =>
      (subcommand(/^scale /, KUBE)(call) && /--replicas[= ]0\b/.test(call.args.join(' '))) ||
      (subcommand(/^(?:apply|replace)\b/, KUBE)(call) && hasArgument(call, /^--(?:prune|force)(?:=true)?$/)),
  },
  {
    id: 'uninstall',
    subject: 'removing or rolling back a release',
    programs: 'helm helmfile',
    applies: subcommand(/^(?:uninstall|un|delete|del|destroy|rollback)\b/, KUBE),
  },
  {
    id: 'delete-cluster',
    subject: 'deleting a cluster',
    programs: 'eksctl kops kubeadm',
    applies: subcommand(/^(?:delete|reset)\b/),
  },
];

const TERRAFORMS = 'terraform tofu terragrunt';

export const TERRAFORM: PackRule[] = [
  {
    id: 'destroy',
    subject: 'destroying infrastructure',
    programs: `${TERRAFORMS} pulumi cdk cdktf`,
    applies: subcommand(/^(?:run(?:-all)? )?(?:destroy|down|stack rm)\b/, '-s= -C= --stack= --cwd= --profile='),
  },
  {
    id: 'apply',
    subject: 'applying infrastructure changes',
    programs: `${TERRAFORMS} pulumi`,
    applies: subcommand(/^(?:run(?:-all)? )?(?:apply|up)\b/, '-s= -C= --stack= --cwd='),
  },
  {
    id: 'edit-state',
    subject: 'changing the recorded state by hand',
    programs: TERRAFORMS,
    applies: subcommand(/^(?:state (?:rm|mv|push|replace-provider)|taint|force-unlock|workspace delete)\b/),
  },
];

const DOCKERS = 'docker podman nerdctl docker-compose podman-compose';
const DOCKER_OPTIONS = '-H= -c= -f= -p= --host= --context= --file= --project-name= --profile= --env-file=';

export const DOCKER: PackRule[] = [
  {
    id: 'prune',
    subject: 'pruning containers, images or volumes',
    programs: DOCKERS,
    applies: subcommand(
      /^(?:(?:system|volume|image|container|network) prune|system reset)\b/,
      '-H= --host= --context=',
    ),
  },
  {
    id: 'remove-volumes',
    subject: 'removing volumes',
    programs: DOCKERS,
    applies: (call) =>
      subcommand(/^volume (?:rm|remove)\b/, '-H= --host= --context=')(call) ||
      (/^(?:compose )?down\b/.test(lineOf(call, DOCKER_OPTIONS)) && hasArgument(call, /^(?:-v|--volumes?)$/)),
  },
  {
    id: 'remove-all',
    subject: 'removing containers or images in bulk',
    programs: DOCKERS,
    applies: subcommand(/^(?:(?:container|image) )?(?:rm|rmi|kill) \uE000$/),
  },
  {
    id: 'host-access',
    subject: 'giving a container the run of the host',
    programs: DOCKERS,
    applies: (call) =>
      hasArgument(
        call,
        /^(?:--privileged(?:=true)?$|--pid=host$|(?:--volume=|-v)?(?:\/|\/(?:var\/)?run\/docker\.sock):)/,
      ),
  },
];

const AWS = '--profile= --region= --output= --endpoint-url= --query=';

export const CLOUD: PackRule[] = [
  {
    id: 'delete',
    subject: 'deleting cloud resources',
    programs: 'aws',
    applies: subcommand(
      /^\S+ (?:batch-)?(?:delete|terminate|deregister|purge|schedule-key-deletion|close-account)\b/,
      AWS,
    ),
  },
  {
    id: 'delete',
    subject: 'deleting cloud resources',
    programs: 'gcloud az doctl fly flyctl heroku vercel wrangler bq',
    applies: (call) =>
      !isDryRun(call) &&
      /^(?:\S+ ){0,4}?(?:\w+:)?(?:delete(?:-batch)?|destroy|purge|rm|remove)(?: |$)|^pg:reset/.test(lineOf(call)),
  },
  {
    id: 'delete-objects',
    subject: 'deleting stored objects',
    programs: 'aws gsutil rclone',
    applies: (call) =>
      subcommand(/^(?:s3 )?(?:rm|rb|purge|delete)\b/, AWS)(call) ||
      (subcommand(/^(?:s3 sync|rsync)\b/, AWS)(call) && hasArgument(call, /^(?:--delete|-d)$/)),
  },
];
