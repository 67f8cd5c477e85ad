// GStreamer's RTSP server on a loopback port, for tests and benchmarks. It prints its port, and each TEARDOWN.
//
//     test-rtsp-server [--port N] [--shared] [--basic|--digest USER PASSWORD] /PATH=PIPELINE...
//
// With --shared, all clients of a path get the same frames at the same time, as from a real camera.
#include <gst/rtsp-server/rtsp-server.h>

#include <csignal>
#include <iostream>
#include <string>
#include <vector>

#include <sys/prctl.h>

namespace {

constexpr const char* role = "viewer";

void requireLogin(GstRTSPServer* server, bool digest, const std::string& user, const std::string& password) {
    GstRTSPAuth* auth = gst_rtsp_auth_new();
    GstRTSPToken* token = gst_rtsp_token_new(GST_RTSP_TOKEN_MEDIA_FACTORY_ROLE, G_TYPE_STRING, role, nullptr);
    gst_rtsp_auth_set_supported_methods(auth, digest ? GST_RTSP_AUTH_DIGEST : GST_RTSP_AUTH_BASIC);
    if (digest)
        gst_rtsp_auth_add_digest(auth, user.c_str(), password.c_str(), token);
    else
        gst_rtsp_auth_add_basic(auth, gst_rtsp_auth_make_basic(user.c_str(), password.c_str()), token);
    gst_rtsp_server_set_auth(server, auth);
}

void mount(GstRTSPServer* server, const std::string& argument, bool shared) {
    const std::size_t equals = argument.find('=');
    GstRTSPMediaFactory* factory = gst_rtsp_media_factory_new();
    gst_rtsp_media_factory_set_launch(factory, ("( " + argument.substr(equals + 1) + " )").c_str());
    gst_rtsp_media_factory_set_shared(factory, shared ? TRUE : FALSE);
    gst_rtsp_media_factory_add_role(factory, role, GST_RTSP_PERM_MEDIA_FACTORY_ACCESS, G_TYPE_BOOLEAN, TRUE,
                                    GST_RTSP_PERM_MEDIA_FACTORY_CONSTRUCT, G_TYPE_BOOLEAN, TRUE, nullptr);
    gst_rtsp_mount_points_add_factory(gst_rtsp_server_get_mount_points(server), argument.substr(0, equals).c_str(),
                                      factory);
}

void sayTeardown() { std::cout << "TEARDOWN\n" << std::flush; }

/// A camera cannot seek. A file would begin again for every client whenever one joins.
GstRTSPStatusCode ignoreRange(GstRTSPClient* /*client*/, GstRTSPContext* context) {
    gst_rtsp_message_remove_header(context->request, GST_RTSP_HDR_RANGE, -1);
    return GST_RTSP_STS_OK;
}

void watchClient(GstRTSPServer* /*server*/, GstRTSPClient* client) {
    g_signal_connect(client, "teardown-request", G_CALLBACK(sayTeardown), nullptr);
    g_signal_connect(client, "pre-play-request", G_CALLBACK(ignoreRange), nullptr);
}

} // namespace

extern "C" const char* __asan_default_options() { return "detect_leaks=0"; }

int main(int argc, char** argv) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    gst_init(nullptr, nullptr);
    GstRTSPServer* server = gst_rtsp_server_new();
    gst_rtsp_server_set_address(server, "127.0.0.1");
    gst_rtsp_server_set_service(server, "0");
    gst_rtsp_server_set_backlog(server, 128);
    gst_rtsp_thread_pool_set_max_threads(gst_rtsp_server_get_thread_pool(server), -1);

    bool shared = false;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        if (arguments[i] == "--port") {
            gst_rtsp_server_set_service(server, arguments.at(++i).c_str());
        } else if (arguments[i] == "--shared") {
            shared = true;
        } else if (arguments[i] == "--basic" || arguments[i] == "--digest") {
            requireLogin(server, arguments[i] == "--digest", arguments.at(i + 1), arguments.at(i + 2));
            i += 2;
        } else {
            mount(server, arguments[i], shared);
        }
    }
    g_signal_connect(server, "client-connected", G_CALLBACK(watchClient), nullptr);
    if (gst_rtsp_server_attach(server, nullptr) == 0)
        return 1;
    std::cout << gst_rtsp_server_get_bound_port(server) << '\n' << std::flush;
    g_main_loop_run(g_main_loop_new(nullptr, FALSE));
}
