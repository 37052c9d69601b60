export {
  createWritePolicy,
  type PolicyTool,
  type WritePolicy,
  type WritePolicyOptions,
  type WriteToolPolicy,
} from "./write-policy.ts";
