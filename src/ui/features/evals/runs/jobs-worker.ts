import { JOBS } from '../../../../core/runs/evals/run/jobs.ts';
import { serveJobs } from '../../../workers/job-worker.ts';

serveJobs(JOBS);
