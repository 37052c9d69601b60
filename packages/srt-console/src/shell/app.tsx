import { Layout } from "./layout.tsx";
import { Pages } from "./pages.tsx";
import { SessionGate } from "./session-gate.tsx";

export function App() {
  return (
    <SessionGate>
      <Layout>
        <Pages />
      </Layout>
    </SessionGate>
  );
}
