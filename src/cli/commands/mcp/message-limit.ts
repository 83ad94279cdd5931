/** The official client drops a connection that sends it a message of more than 10 MB. */
export const MESSAGE_BYTES = 8 * 1024 * 1024;
