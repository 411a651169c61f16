/** Names only the API and event-net. The core and its providers are bound as services. */
module consumer {
    requires io.tickloop.api;
    requires io.tickloop.net;
    requires jdk.jfr;
}
