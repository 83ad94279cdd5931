import { JOBS } from '../../../../core/evals/run/jobs.ts';
import { serveJobs } from '../../../validation/deadline-worker.ts';

serveJobs(JOBS);
