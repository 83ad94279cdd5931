import { JOBS } from '../../../../core/evals/run/jobs.ts';
import { serveJobs } from '../../../workers/job-worker.ts';

serveJobs(JOBS);
