import com.sun.net.httpserver.BasicAuthenticator;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.Authenticator;
import java.net.CookieManager;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.URI;
import java.net.URL;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;

/** The JDK's two HTTP clients, against its server on the loopback interface. */
public class Web {
    public static void main(String[] args) throws Exception {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/echo", Web::echo);
        server.createContext("/moved", exchange -> {
            exchange.getResponseHeaders().add("Location", "/echo?moved");
            exchange.getResponseHeaders().add("Set-Cookie", "visits=1");
            exchange.sendResponseHeaders(302, -1);
            exchange.close();
        });
        server.createContext("/members", Web::echo).setAuthenticator(new BasicAuthenticator("members") {
            @Override
            public boolean checkCredentials(String user, String password) {
                return user.equals("ann") && password.equals("sesame");
            }
        });
        server.start();
        try {
            String root = "http://127.0.0.1:" + server.getAddress().getPort();
            withUrls(root);
            withClient(root);
        } finally {
            server.stop(0);
        }
    }

    static void echo(HttpExchange exchange) throws IOException {
        String body = new String(exchange.getRequestBody().readAllBytes());
        String cookie = exchange.getRequestHeaders().getFirst("Cookie");
        exchange.getResponseHeaders().add("Content-Type", "text/plain");
        exchange.sendResponseHeaders(200, 0);
        String answer = exchange.getRequestMethod() + " " + exchange.getRequestURI() + " [" + body + "] " + cookie;
        exchange.getResponseBody().write(answer.getBytes());
        exchange.close();
    }

    static void withUrls(String root) throws Exception {
        System.out.println(new String(new URL(root + "/moved").openStream().readAllBytes()));
        HttpURLConnection post = (HttpURLConnection) new URL(root + "/echo").openConnection();
        post.setDoOutput(true);
        post.getOutputStream().write("a=1".getBytes());
        System.out.println(new String(post.getInputStream().readAllBytes()) + " " + post.getContentType());
        System.out.println("dated " + (post.getDate() > 0));
        HttpURLConnection missing = (HttpURLConnection) new URL(root + "/missing").openConnection();
        System.out.println(missing.getResponseCode() + " " + missing.getResponseMessage());

        HttpURLConnection guarded = (HttpURLConnection) new URL(root + "/members").openConnection();
        guarded.setAuthenticator(new Authenticator() {
            @Override
            protected PasswordAuthentication getPasswordAuthentication() {
                return new PasswordAuthentication("ann", "sesame".toCharArray());
            }
        });
        System.out.println(new String(guarded.getInputStream().readAllBytes()));
    }

    static void withClient(String root) throws Exception {
        HttpClient client = HttpClient.newBuilder()
                .followRedirects(HttpClient.Redirect.NORMAL)
                .cookieHandler(new CookieManager())
                .build();
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(root + "/moved"));
        HttpResponse<String> moved = client.send(request.build(), HttpResponse.BodyHandlers.ofString());
        System.out.println(moved.statusCode() + " " + moved.version() + " " + moved.body());
        request.uri(URI.create(root + "/echo")).PUT(HttpRequest.BodyPublishers.ofString("b=2"));
        System.out.println(client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).get().body());
        request.uri(URI.create(root + "/members")).GET();
        System.out.println(client.send(request.build(), HttpResponse.BodyHandlers.discarding()).statusCode());
    }
}
