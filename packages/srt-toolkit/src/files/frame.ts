/** A YAML file that is cut short is often still valid, so an export says where it begins and ends. */
export const FIRST_LINE = "# Patchbay routes";
export const LAST_LINE = "# End of routes";
