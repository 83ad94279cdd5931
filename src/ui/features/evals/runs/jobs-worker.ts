import { JOBS } from '../../../../core/evals/jobs.ts';
import { serveJobs } from '../../../validation/deadline-worker.ts';

serveJobs(JOBS);
