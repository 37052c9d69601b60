import { Button, Center, Group, Paper, PasswordInput, Stack, Text, TextInput, Title } from "@mantine/core";
import { useDocumentTitle, useInputState } from "@mantine/hooks";
import { request } from "../api/request.ts";
import { beginSession } from "../api/session.ts";
import { Form, useSubmit } from "../ui/form.tsx";
import { Notice } from "../ui/notice.tsx";
import logo from "./logo.svg";

export function SignInPage({ expired }: { expired: boolean }) {
  useDocumentTitle("Sign in · Patchbay");
  const [user, setUser] = useInputState("");
  const [password, setPassword] = useInputState("");
  const submit = useSubmit(async () => {
    const body = { login: { user, password } };
    beginSession((await request<{ token: string }>("POST", "/login", { body })).token);
  });

  return (
    <Center component="main" mih="100dvh" p="md">
      <Paper p="xl" w={400} maw="100%">
        <Stack>
          <Group gap="sm">
            <img src={logo} alt="" width={34} height={34} />
            <Title>Patchbay</Title>
          </Group>
          {expired && <Notice tone="warning">Your session has ended. Sign in again.</Notice>}
          <Form submit={submit}>
            <TextInput
              label="Username"
              autoComplete="username"
              autoCapitalize="none"
              autoFocus
              value={user}
              onChange={setUser}
            />
            <PasswordInput
              label="Password"
              autoComplete="current-password"
              value={password}
              onChange={setPassword}
            />
            <Button type="submit" loading={submit.isPending}>
              Sign in
            </Button>
          </Form>
          <Text size="xs" c="dimmed">
            When the gateway starts, it prints the username and where to find the password.
          </Text>
        </Stack>
      </Paper>
    </Center>
  );
}
