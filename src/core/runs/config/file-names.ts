export const CONFIG_FILE = 'toolscope.config.json';

/** The name that `toolscope init` gives a contract. */
export const CONTRACT_FILE = 'toolscope.contract.json';
