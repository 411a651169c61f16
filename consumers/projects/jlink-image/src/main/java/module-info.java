/** Names only the API. The jlink command names the core and its providers. */
module consumer {
    requires io.tickloop.api;
}
