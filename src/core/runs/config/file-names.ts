export const CONFIG_FILE = 'toolscope.config.json';

/** The name that `toolscope init` gives a contract. */
export const CONTRACT_FILE = 'toolscope.contract.json';

export const REPORT_FOLDER = 'toolscope-report';

/** Where an editor finds the config's schema, from the project's folder. */
export const CONFIG_SCHEMA = 'node_modules/toolscope/config.schema.json';
