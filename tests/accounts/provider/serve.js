// A real OpenID provider on loopback. Any password will do, and a name that begins with "unverified" is just that.
import { createServer } from "node:http";
import Provider from "oidc-provider";

const [redirectUri] = process.argv.slice(2);
const server = createServer().listen(0, "127.0.0.1", () => {
  const issuer = `http://127.0.0.1:${server.address().port}`;
  const provider = new Provider(issuer, {
    clients: [{ client_id: "lexweave", client_secret: "secret", redirect_uris: [redirectUri] }],
    claims: { email: ["email", "email_verified"] },
    findAccount: (context, name) => ({
      accountId: name,
      claims: () => ({ sub: name, email: "kim@example.org", email_verified: !name.startsWith("unverified") }),
    }),
  });
  server.on("request", provider.callback());
  console.log(issuer);
});
