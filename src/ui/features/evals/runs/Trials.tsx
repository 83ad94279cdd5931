import { Check, TriangleAlert, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { exactText, isExactObject, parseIfJson } from '../../../../core/runs/evals/file/exact.ts';
import { distinctTrials, warningOf } from '../../../../core/runs/evals/report/report.ts';
import type {
  CaseResult,
  Row,
  ShownCall,
  Trial,
} from '../../../../core/runs/evals/report/report.ts';
import { count } from '../../../../core/base/text.ts';
import { Notice } from '../../../components/Notice.tsx';
import './Trials.css';

/** Each different way in which a case's runs went, with expected and actual calls side by side. */
export function Trials({ result }: { result: CaseResult }): ReactNode {
  return distinctTrials(result).map(({ trial, amount }, index) => (
    <div key={index} className="stack" data-status={trial.status}>
      {result.trials.length > 1 && (
        <p className="quiet">
          <strong>
            {trial.status === 'passed'
              ? 'Passed'
              : trial.cause === 'wrong'
                ? 'Failed'
                : trial.cause
                  ? 'Not judged'
                  : 'Skipped'}
          </strong>{' '}
          in {amount} of {count(result.trials.length, 'run')}
        </p>
      )}
      <TrialDetails {...trial} />
    </div>
  ));
}

function TrialDetails({ status, cause, message, rows, answer, gaps, stopped }: Trial): ReactNode {
  return (
    <>
      {message && (
        <Notice tone={cause ? 'warning' : 'info'}>
          {cause === 'provider' && (
            <strong>The provider failed, so this run is not scored. </strong>
          )}
          {message}
        </Notice>
      )}
      {gaps?.map((gap) => (
        <Notice key={gap.message} tone="warning">
          {gap.message}
        </Notice>
      ))}
      {rows.length > 0 && (
        <table className="eval-calls">
          <thead>
            <tr>
              <th scope="col">Expected</th>
              <th scope="col">Actual</th>
            </tr>
          </thead>
          {rows.map((row, index) => (
            <CallRow key={index} row={row} isJudged={!stopped && cause !== 'provider'} />
          ))}
        </table>
      )}
      {status === 'passed' && rows.length === 0 && <p className="quiet">No tool was called.</p>}
      {answer && (
        <p className="eval-answer">
          <span className="quiet">The model said: </span>
          {answer}
        </p>
      )}
    </>
  );
}

function CallRow({ row, isJudged }: { row: Row; isJudged: boolean }): ReactNode {
  const { expected, actual, faults } = row;
  const warning = warningOf(row);
  const notes = warning ? [warning] : faults;
  const [tone, Icon] =
    faults.length > 0 ? ['error', X] : warning ? ['warning', TriangleAlert] : ['ok', Check];
  const mark = isJudged && (
    <Icon role="img" aria-label={faults.length > 0 ? 'Wrong' : 'As expected'} />
  );
  return (
    <tbody data-tone={tone}>
      <tr>
        <td>
          <Call
            call={expected}
            absent={faults.length > 0 ? 'No call' : isJudged ? 'A call of the group' : 'Not judged'}
            mark={mark}
          />
        </td>
        <td>
          <Call call={actual} absent="No call" />
        </td>
      </tr>
      {notes.map((note, index) => (
        <tr key={index}>
          <td className="eval-fault" colSpan={2}>
            {note}
          </td>
        </tr>
      ))}
    </tbody>
  );
}

interface CallProps {
  call: ShownCall | undefined;
  absent: string;
  mark?: ReactNode;
}

function Call({ call, absent, mark }: CallProps): ReactNode {
  return (
    <>
      <div className="eval-call-name">
        {mark}
        {call ? <code>{call.functionName}</code> : <span className="quiet">{absent}</span>}
      </div>
      {call && <Arguments text={call.arguments} />}
      {call?.result !== undefined && <Result text={call.result} />}
    </>
  );
}

/** One on each line, so that the two sides can be read against each other. */
function Arguments({ text }: { text: string | undefined }): ReactNode {
  if (text === undefined) return <p className="quiet">any arguments</p>;
  const value = parseIfJson(text);
  if (!isExactObject(value)) return <pre>{text}</pre>;
  return Object.entries(value).map(([name, each]) => (
    <pre key={name}>
      <span className="eval-argument">{name}:</span> {exactText(each)}
    </pre>
  ));
}

const SHORT_RESULT = 120;

function Result({ text }: { text: string }): ReactNode {
  if (text.length <= SHORT_RESULT) return <pre className="quiet">→ {text}</pre>;
  return (
    <details className="quiet">
      <summary>Result</summary>
      <pre>{text}</pre>
    </details>
  );
}
