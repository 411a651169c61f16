/** Names only the API. The core and its providers are bound as services. */
module consumer {
    requires io.tickloop.api;
    requires jdk.jfr;
}
