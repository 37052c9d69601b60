import { Center, Checkbox, Group, Paper, PasswordInput, Stack, Text, TextInput, Title } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useLayoutEffect, useState } from "react";
import { request } from "../api/request.ts";
import { beginSession, canKeepLogin, type Ending } from "../api/session.ts";
import { Form, SubmitButton, useSubmit } from "../ui/form.tsx";
import { Notice } from "../ui/notice.tsx";
import logo from "./logo.svg";

const ENDINGS = {
  lapsed: "Your session has ended. Sign in again.",
  untold:
    "This browser has forgotten your login, but the gateway could not be told. There it lasts until it expires or your password changes.",
};

export function SignInPage({ ending, isPageKept }: { ending: Ending | undefined; isPageKept: boolean }) {
  useLayoutEffect(() => {
    const { title } = document;
    document.title = "Sign in · Patchbay";
    return () => {
      document.title = title;
    };
  }, []);
  const [isStorageBlocked] = useState(() => !canKeepLogin());
  const [wall, setWall] = useInputState(false);
  const [user, setUser] = useInputState("");
  const [password, setPassword] = useInputState("");
  const submit = useSubmit(async () => {
    const body = { login: { user, password, ...(wall && { wall }) } };
    beginSession(await request("POST", "/login", { body }));
  });

  return (
    <Center component="main" mih="100dvh" p="md">
      <Paper p="xl" w={400} maw="100%">
        <Stack>
          <Group gap="sm">
            <img src={logo} alt="" width={34} height={34} />
            <Title>Patchbay</Title>
          </Group>
          {ending && (
            <Notice tone="warning">
              {ENDINGS[ending]}
              {isPageKept && " What you had open is kept for you."}
            </Notice>
          )}
          {isStorageBlocked && (
            <Notice tone="warning">
              This browser blocks storage for this site, so a reload or a new tab will ask you to sign in
              again.
            </Notice>
          )}
          <Form submit={submit} isDirty={false}>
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
            <Checkbox
              label="This screen is a wall"
              description="It can only look, and stays signed in."
              checked={wall}
              onChange={setWall}
            />
            <SubmitButton>Sign in</SubmitButton>
          </Form>
          <Text size="xs" c="dimmed">
            When the gateway starts, it prints the username and where to find the password.
          </Text>
        </Stack>
      </Paper>
    </Center>
  );
}
