import { QueryCache, QueryClient, useMutation } from '@tanstack/react-query';
import { HttpError, request } from './http.ts';
import { navigate } from './router.tsx';

/** Only a network error is worth another try. */
const retries = {
  retry: (failures, error) => !(error instanceof HttpError) && failures < 2,
  retryDelay: 200,
};

export const queryClient = new QueryClient({
  defaultOptions: { queries: retries, mutations: retries },
  queryCache: new QueryCache({
    onError(error) {
      if (error.status === 401) navigate('/login', { replace: true });
    },
  }),
});

export const query = (url) => ({ queryKey: [url], queryFn: () => request('GET', url) });

/** `toRequest` turns the mutation's input into `[method, url, body]`. */
export function useWrite(toRequest) {
  return useMutation({
    mutationFn: (input) => request(...toRequest(input)),
    onSuccess: () => queryClient.invalidateQueries(),
  });
}
